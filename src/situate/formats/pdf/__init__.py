"""PDF files, and pictures, which are read as scanned pages."""
