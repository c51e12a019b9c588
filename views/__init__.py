"""The Qt window: it draws snapshots and sends intents."""
