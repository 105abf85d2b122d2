"""Compare layers, measure their agreement, and merge them into gold."""
