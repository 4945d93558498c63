<@records model.table() model/>
