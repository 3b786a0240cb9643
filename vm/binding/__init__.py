"""How a program gets onto the VM. A port needs none of it."""
