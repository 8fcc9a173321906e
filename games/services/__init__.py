"""What the site does. Views, sockets, tasks and commands are thin doors onto these."""
