"""The main window, its menus, and the arrangement of an open run."""
