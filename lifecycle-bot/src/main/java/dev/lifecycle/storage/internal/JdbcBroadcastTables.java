package dev.lifecycle.storage.internal;

import dev.lifecycle.bot.broadcast.BroadcastStatus;
import dev.lifecycle.bot.internal.broadcast.BroadcastRow;
import dev.lifecycle.bot.internal.broadcast.BroadcastTables;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.database.internal.Row;
import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.database.internal.SqlWork;
import dev.lifecycle.queue.internal.store.JdbcQueueStorage;
import dev.lifecycle.queue.spi.StagingChange;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL of broadcasts, in one open transaction. */
final class JdbcBroadcastTables implements BroadcastTables {

    private static final String COLUMNS =
            "name, list, listed, started_at, ended_at, state, passed, queued, uploads, sent, unreachable, failed";
    private static final String OF_ACCOUNT = " FROM lifecycle_broadcast WHERE account_name = ? ";
    private static final String SELECT = "SELECT " + COLUMNS + OF_ACCOUNT;
    private static final String OF_RECIPIENTS = " FROM lifecycle_broadcast_recipient WHERE list = ? AND ";

    /** Carries a failure through work that declares none. */
    private static final class Failed extends RuntimeException {

        private static final long serialVersionUID = 1;

        final SQLException failure;

        Failed(SQLException failure) {
            super(failure);
            this.failure = failure;
        }
    }

    private final SqlConnection connection;
    private final String account;

    /** Empty for SQLite, where a transaction locks the whole file. */
    private final String forUpdate;

    private JdbcBroadcastTables(SqlConnection connection, boolean onPostgres, String account) {
        this.connection = connection;
        this.account = account;
        this.forUpdate = onPostgres ? " FOR UPDATE" : "";
    }

    static <T> T run(SqlConnection connection, boolean onPostgres, String account, Function<BroadcastTables, T> work)
            throws SQLException {
        try {
            return work.apply(new JdbcBroadcastTables(connection, onPostgres, account));
        } catch (Failed carried) {
            throw carried.failure;
        }
    }

    @Override
    public Optional<BroadcastRow> lock(String id) {
        return first(SELECT + "AND name = ?" + forUpdate, JdbcBroadcastTables::readBroadcast, account, id);
    }

    @Override
    public Optional<BroadcastRow> lockByList(long list) {
        return first(SELECT + "AND list = ?" + forUpdate, JdbcBroadcastTables::readBroadcast, account, list);
    }

    @Override
    public List<BroadcastRow> lockSending(int limit) {
        String sending =
                "AND ended_at = ? AND state = 'RUNNING' AND passed < listed ORDER BY queued, started_at LIMIT ?";
        return query(
                SELECT + sending + forUpdate,
                JdbcBroadcastTables::readBroadcast,
                account,
                BroadcastRow.NOT_ENDED,
                limit);
    }

    @Override
    public List<BroadcastRow> latest(int limit) {
        return query(
                SELECT + "ORDER BY ended_at DESC, started_at DESC LIMIT ?",
                JdbcBroadcastTables::readBroadcast,
                account,
                limit);
    }

    @Override
    public long queued() {
        return call(same -> connection.number(
                "SELECT sum(queued)" + OF_ACCOUNT + "AND ended_at = ?", account, BroadcastRow.NOT_ENDED));
    }

    @Override
    public void insert(BroadcastRow row) {
        String values = ") VALUES (?, ?, ?, ?, ?, ?, ?, 0, 0, 0, 0, 0, 0) ON CONFLICT DO NOTHING";
        change(
                "INSERT INTO lifecycle_broadcast (account_name, " + COLUMNS + values,
                account,
                row.id,
                row.list,
                row.listed,
                row.startedAtMillis,
                row.endedAtMillis,
                row.state.name());
    }

    @Override
    public void update(BroadcastRow row) {
        String update = "UPDATE lifecycle_broadcast SET ended_at = ?, state = ?, passed = ?, queued = ?, uploads = ?,"
                + " sent = ?, unreachable = ?, failed = ? WHERE list = ?";
        change(
                update,
                row.endedAtMillis,
                row.state.name(),
                row.passed,
                row.queued,
                row.uploads,
                row.sent,
                row.unreachable,
                row.failed,
                row.list);
    }

    @Override
    public void createList(long list, long expiresAtMillis) {
        change(
                "INSERT INTO lifecycle_broadcast_list (list, expires_at) VALUES (?, ?) ON CONFLICT DO NOTHING",
                list,
                expiresAtMillis);
    }

    @Override
    public void share(long list, Content content) {
        change(
                "UPDATE lifecycle_broadcast_list SET reply = ?, file = ? WHERE list = ?",
                content.reply(),
                content.file(),
                list);
    }

    @Override
    public boolean isKept(long list, long nowMillis) {
        return call(same -> connection.exists(
                "SELECT 1 FROM lifecycle_broadcast_list WHERE list = ? AND expires_at > ?", list, nowMillis));
    }

    @Override
    public void expireList(long list, long atMillis) {
        change("UPDATE lifecycle_broadcast_list SET expires_at = ? WHERE list = ?", atMillis, list);
    }

    @Override
    public Content sharedContent(long list) {
        return first(
                        "SELECT reply, file FROM lifecycle_broadcast_list WHERE list = ?",
                        row -> new Content(row.bytes(1), row.optionalText(2)),
                        list)
                .orElseThrow();
    }

    @Override
    public void append(long list, List<Recipient> recipients) {
        List<@Nullable Object[]> rows = new ArrayList<>(recipients.size());
        for (Recipient recipient : recipients) {
            Chat.Type type = recipient.chat().type();
            Content own = recipient.content();
            rows.add(new @Nullable Object[] {
                list,
                recipient.number(),
                recipient.chat().id(),
                type == null ? null : type.name(),
                own == null ? null : own.reply(),
                own == null ? null : own.file(),
                recipient.chat().thread()
            });
        }
        String insert =
                "INSERT INTO lifecycle_broadcast_recipient (list, seq, stage, chat, chat_type, reply, file, thread)"
                        + " VALUES (?, ?, 0, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
        call(same -> {
            connection.updateAll(insert, rows);
            return true;
        });
    }

    @Override
    public List<Recipient> recipients(long list, long after, int limit) {
        // The numbers have no gaps. A range that is closed at both ends stays cheap whatever the planner assumes.
        String select = "SELECT seq, chat, chat_type, CASE WHEN reply IS NULL THEN 0 ELSE 1 END, reply, file, thread"
                + OF_RECIPIENTS + "seq > ? AND seq <= ? ORDER BY seq";
        return query(select, JdbcBroadcastTables::readRecipient, list, after, after + limit);
    }

    @Override
    public Set<Chat> served(long list, Set<String> chatIds) {
        String select = "SELECT chat, thread" + OF_RECIPIENTS + "stage > 0 AND chat IN "
                + SqlConnection.parameters(chatIds.size());
        return Set.copyOf(
                query(select, row -> new Chat(row.text(1), null, row.optionalText(2)), afterList(list, chatIds)));
    }

    @Override
    public void markQueued(long list, List<Long> numbers) {
        String update = "UPDATE lifecycle_broadcast_recipient SET stage = 1 WHERE list = ? AND seq IN ";
        change(update + SqlConnection.parameters(numbers.size()), afterList(list, numbers));
    }

    @Override
    public boolean markDone(long list, long number) {
        // Not "stage = 1", which would let PostgreSQL choose the index of all served recipients.
        return change(
                "UPDATE lifecycle_broadcast_recipient SET stage = 2 WHERE list = ? AND seq = ? AND stage <> 2",
                list,
                number);
    }

    @Override
    public void addFile(long list, String key, Media.Source file) {
        String insert = "INSERT INTO lifecycle_broadcast_file (list, file, file_name, content) VALUES (?, ?, ?, ?)"
                + " ON CONFLICT DO NOTHING";
        if (file instanceof Media.Bytes bytes) {
            change(insert, list, key, bytes.fileName(), bytes.content());
        } else {
            change(insert, list, key, ((Media.Local) file).file().toString(), null);
        }
    }

    @Override
    public Optional<Media> uploaded(long list, String key) {
        return first(
                "SELECT remote_kind, remote_id FROM lifecycle_broadcast_file WHERE list = ? AND file = ? AND remote_id IS NOT NULL",
                row -> new Media(Media.Kind.valueOf(row.text(1)), new Media.Remote(row.text(2))),
                list,
                key);
    }

    @Override
    public boolean isUploading(long list, String key) {
        String select = "SELECT 1 FROM lifecycle_broadcast_file WHERE list = ? AND file = ? AND uploader IS NOT NULL";
        return call(same -> connection.exists(select, list, key));
    }

    @Override
    public Media.Source beginUpload(long list, String key, long number) {
        String take = "UPDATE lifecycle_broadcast_file SET uploader = ? WHERE list = ? AND file = ?"
                + " RETURNING file_name, content, CASE WHEN content IS NULL THEN 0 ELSE 1 END";
        Row.Reader<Media.Source> reader = row ->
                row.number(3) == 0 ? new Media.Local(Path.of(row.text(1))) : new Media.Bytes(row.text(1), row.bytes(2));
        return first(take, reader, number, list, key).orElseThrow();
    }

    @Override
    public List<String> endUploads(long list, long number) {
        String end =
                "UPDATE lifecycle_broadcast_file SET uploader = NULL WHERE list = ? AND uploader = ? RETURNING file";
        return query(end, row -> row.text(1), list, number);
    }

    @Override
    public void keepCopy(long list, String key, Media copy) {
        String update =
                "UPDATE lifecycle_broadcast_file SET remote_kind = ?, remote_id = ?, content = NULL WHERE list = ? AND file = ?";
        change(update, copy.kind().name(), ((Media.Remote) copy.source()).idOrUrl(), list, key);
    }

    @Override
    public void stage(List<StagingChange> entries) {
        call(same -> {
            JdbcQueueStorage.stageOn(connection, entries);
            return true;
        });
    }

    private static BroadcastRow readBroadcast(Row row) throws SQLException {
        var broadcast = new BroadcastRow(row.text(1), row.number(2), row.number(3), row.number(4));
        broadcast.endedAtMillis = row.number(5);
        broadcast.state = BroadcastStatus.State.valueOf(row.text(6));
        broadcast.passed = row.number(7);
        broadcast.queued = row.number(8);
        broadcast.uploads = row.number(9);
        broadcast.sent = row.number(10);
        broadcast.unreachable = row.number(11);
        broadcast.failed = row.number(12);
        return broadcast;
    }

    private static Recipient readRecipient(Row row) throws SQLException {
        String type = row.optionalText(3);
        return new Recipient(
                row.number(1),
                new Chat(row.text(2), type == null ? null : Chat.Type.valueOf(type), row.optionalText(7)),
                row.number(4) == 0 ? null : new Content(row.bytes(5), row.optionalText(6)));
    }

    private static Object[] afterList(long list, Collection<?> values) {
        return Stream.concat(Stream.of(list), values.stream()).toArray();
    }

    /** Tells whether a row has changed. */
    private boolean change(String sql, @Nullable Object... values) {
        return call(same -> connection.update(sql, values)) > 0;
    }

    private <T> Optional<T> first(String sql, Row.Reader<T> reader, Object... values) {
        return query(sql, reader, values).stream().findFirst();
    }

    private <T> List<T> query(String sql, Row.Reader<T> reader, Object... values) {
        return call(same -> connection.query(sql, reader, values));
    }

    private <T> T call(SqlWork<T> work) {
        try {
            return work.on(connection);
        } catch (SQLException failure) {
            throw new Failed(failure);
        }
    }
}
