"""Meaning as against context: words' uses encoded by a pretrained model, and sorted into senses. See docs/senses.md.

Only `encoder` imports PyTorch, and `models` the hub's client.
"""
