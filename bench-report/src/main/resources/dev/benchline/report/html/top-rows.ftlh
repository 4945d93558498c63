<@Table model.table() model/>
