"""Tables as people save them: text, workbooks and Access databases."""
