timezone: Europe/Berlin
