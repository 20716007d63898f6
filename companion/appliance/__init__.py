"""What makes a table an appliance: its Wi-Fi, backups, updates, its counter, and the file for asking for help."""
