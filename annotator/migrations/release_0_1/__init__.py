"""How 0.1.0 worked gold out on every read, frozen here for the migration that stores it. Nothing else uses this."""
