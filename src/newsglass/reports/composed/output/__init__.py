"""An edition of a report as HTML, DOCX, XLSX or a message."""
