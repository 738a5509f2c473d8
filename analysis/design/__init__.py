"""What counts as evidence, for every test alike. docs/methods.md has the reasons.

An analysis calls `sample.read_sample` or `sample.stored_sample` with the file open, and `sample.prepare` once it is
closed. That gives the text, the `Design`, the pooled space and the `Contexts`. To test numbers (frequencies, shares,
positions), it calls `shares.compare_shares`; to test vectors, it uses `units`, `contrast` and `relabelling`.
"""
