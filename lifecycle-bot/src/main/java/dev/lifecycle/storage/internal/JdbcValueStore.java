package dev.lifecycle.storage.internal;

import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.database.internal.Database;
import dev.lifecycle.database.internal.Row;
import dev.lifecycle.database.internal.SqlConnection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An account's values and sessions. Keys and values are stored as bytes, which every database sorts alike. */
record JdbcValueStore(Database database, String account) implements ValueStore {

    private static final String IN_SPACE = " FROM lifecycle_value WHERE account_name = ? AND space = ?";

    @Override
    public @Nullable String get(String space, String key) {
        String select = "SELECT content" + IN_SPACE + " AND name = ?";
        List<String> found = database.query(select, row -> text(row, 1), account, space, LosslessUtf8.encode(key));
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public void set(String space, String key, @Nullable String value) {
        String rowKey = String.join(" ", account, space, key);
        byte[] name = LosslessUtf8.encode(key);
        if (value == null) {
            database.update(rowKey, "DELETE" + IN_SPACE + " AND name = ?", account, space, name);
            return;
        }
        String upsert = "INSERT INTO lifecycle_value (account_name, space, name, content) VALUES (?, ?, ?, ?)"
                + " ON CONFLICT (account_name, space, name) DO UPDATE SET content = excluded.content";
        database.update(rowKey, upsert, account, space, name, LosslessUtf8.encode(value));
    }

    @Override
    public Map<String, String> list(String space, String prefix) {
        byte[] from = LosslessUtf8.encode(prefix);
        // No UTF-8 text holds this byte, so it sorts after every key with the prefix.
        byte[] until = Arrays.copyOf(from, from.length + 1);
        until[from.length] = (byte) 0xFF;
        String select = "SELECT name, content" + IN_SPACE + " AND name >= ? AND name < ?";
        Map<String, String> entries = new TreeMap<>();
        database.query(select, row -> Map.entry(text(row, 1), text(row, 2)), account, space, from, until)
                .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        return entries;
    }

    @Override
    public Map<String, Session> sessions(List<String> keys) {
        String select = "SELECT name, scene, step, state, expires_at FROM lifecycle_session"
                + " WHERE account_name = ? AND name IN " + SqlConnection.parameters(keys.size());
        Row.Reader<Map.Entry<String, Session>> reader =
                row -> Map.entry(row.text(1), new Session(row.text(2), row.text(3), row.text(4), row.instant(5)));
        Object[] values = Stream.concat(Stream.of(account), keys.stream()).toArray();
        return database.query(select, reader, values).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public void clearSessions() {
        database.update(account, "DELETE FROM lifecycle_session WHERE account_name = ?", account);
    }

    private static String text(Row row, int column) throws SQLException {
        return LosslessUtf8.decode(row.bytes(column));
    }
}
