"""The one reader of dates: as cells and texts write them, and as the periods that a question names."""
