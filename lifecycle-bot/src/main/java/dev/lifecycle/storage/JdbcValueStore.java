package dev.lifecycle.storage;

import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.ValueStore;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keys and values are stored as UTF-8 bytes, since PostgreSQL's text cannot hold every character that users type. */
record JdbcValueStore(Database database, String account) implements ValueStore {

    private static final String IN_SPACE = " FROM lifecycle_value WHERE account_name = ? AND space = ?";

    @Override
    public @Nullable String get(String space, String key) {
        List<String> found =
                query("SELECT content" + IN_SPACE + " AND name = ?", row -> text(row, 1), account, space, bytes(key));
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public void set(String space, String key, @Nullable String value) {
        if (value == null) {
            call(connection ->
                    Sql.update(connection, "DELETE" + IN_SPACE + " AND name = ?", account, space, bytes(key)));
            return;
        }
        String upsert = "INSERT INTO lifecycle_value VALUES (?, ?, ?, ?)"
                + " ON CONFLICT (account_name, space, name) DO UPDATE SET content = excluded.content";
        call(connection -> Sql.update(connection, upsert, account, space, bytes(key), bytes(value)));
    }

    @Override
    public Map<String, String> list(String space, String prefix) {
        byte[] from = bytes(prefix);
        // No UTF-8 text holds this byte, so it sorts after every key with the prefix.
        byte[] until = Arrays.copyOf(from, from.length + 1);
        until[from.length] = (byte) 0xFF;
        String select = "SELECT name, content" + IN_SPACE + " AND name >= ? AND name < ?";
        Map<String, String> entries = new TreeMap<>();
        query(select, row -> Map.entry(text(row, 1), text(row, 2)), account, space, from, until)
                .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        return entries;
    }

    @Override
    public Map<String, Session> sessions(List<String> keys) {
        String select = "SELECT name, scene, step, state, expires_at FROM lifecycle_session"
                + " WHERE account_name = ? AND name IN (?" + ",?".repeat(keys.size() - 1) + ")";
        Sql.Row<Map.Entry<String, Session>> reader = row -> Map.entry(
                row.getString(1),
                new Session(
                        row.getString(2), row.getString(3), row.getString(4), Instant.ofEpochMilli(row.getLong(5))));
        Object[] values = Stream.concat(Stream.of(account), keys.stream()).toArray();
        return query(select, reader, values).stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private <T> List<T> query(String sql, Sql.Row<T> reader, Object... values) {
        try {
            return database.query(sql, reader, values);
        } catch (SQLException failure) {
            throw Sql.failure(database, failure);
        }
    }

    private <T> T call(Database.Work<T> work) {
        return Sql.borrow(database, work);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String text(ResultSet row, int column) throws SQLException {
        return new String(row.getBytes(column), StandardCharsets.UTF_8);
    }
}
