"""What a finished game can teach: winning chances, turning points and a second opinion. It needs no Django."""
