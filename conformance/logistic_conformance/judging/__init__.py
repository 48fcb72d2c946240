"""What rules use to question an implementation and to judge its answers."""
