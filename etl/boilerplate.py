def refresh(session, sources):
    pass
