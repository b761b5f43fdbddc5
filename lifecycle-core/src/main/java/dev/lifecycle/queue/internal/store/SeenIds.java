package dev.lifecycle.queue.internal.store;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.queue.spi.StoredEntry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The ids of a queue's recent entries, by which redeliveries are dropped. Consecutive numbers that arrive in one minute
 * share a row, which has the last of them and their count. Such a run stays within a block of a thousand. The numbers of a
 * block differ only in their last three digits, so they are neighbours in the primary key, though that is a text.
 */
record SeenIds(QueueName name, FencedConnection fence) {

    private static final int BLOCK = 1000;
    private static final int MOST_DIGITS = 18;
    private static final long MILLIS_PER_MINUTE = 60_000;
    private static final long NO_NUMBER = -1;
    private static final String INSERT = "INSERT INTO lifecycle_seen (account, update_id, seen_at";

    /** Its bounds are offsets in a block, and the second is exclusive. */
    private record Run(int from, int to, long seenAtMillis) {}

    /** Notes the ids of some entries as seen, and gives the entries whose ids were not before, in order. */
    List<StoredEntry> remember(SqlConnection connection, List<StoredEntry> arrived) throws SQLException {
        long now = arrived.get(0).receivedAtMillis();
        long[] numbers = new long[arrived.size()];
        Map<Long, BitSet> blocks = new HashMap<>();
        List<String> singles = new ArrayList<>();
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = numberIn(arrived.get(i).id());
            if (numbers[i] == NO_NUMBER) {
                singles.add(arrived.get(i).id());
            } else {
                blocks.computeIfAbsent(blockOf(numbers[i]), start -> new BitSet())
                        .set(offsetOf(numbers[i]));
            }
        }
        for (var block : blocks.entrySet()) {
            long start = block.getKey();
            BitSet offsets = block.getValue();
            if (name.isPartition()) {
                // Nodes of storage format 1, which know no runs, may take the partition during a rolling deploy.
                dropSeen(connection, fence.wholeQueueId(), start, offsets);
                offsets.stream().forEach(offset -> singles.add(Long.toString(start + offset)));
                offsets.clear();
            } else {
                rememberAsRuns(connection, start, offsets, now);
            }
        }
        Set<String> unseen = singles.isEmpty() ? new HashSet<>() : rememberEach(connection, singles, now);
        List<StoredEntry> fresh = new ArrayList<>(numbers.length);
        for (int i = 0; i < numbers.length; i++) {
            if (unseen.remove(arrived.get(i).id()) || take(blocks, numbers[i])) {
                fresh.add(arrived.get(i));
            }
        }
        return fresh;
    }

    private static boolean take(Map<Long, BitSet> blocks, long number) {
        if (number == NO_NUMBER) {
            return false;
        }
        BitSet offsets = requireNonNull(blocks.get(blockOf(number)));
        boolean present = offsets.get(offsetOf(number));
        offsets.clear(offsetOf(number));
        return present;
    }

    /** Leaves set the offsets that were not seen before. */
    private void rememberAsRuns(SqlConnection connection, long start, BitSet offsets, long now) throws SQLException {
        List<Run> stored = dropSeen(connection, fence.queueId(), start, offsets);
        var joined = (BitSet) offsets.clone();
        long seenAt = now;
        for (Run run : stored) {
            boolean touches = offsets.get(run.to()) || (run.from() > 0 && offsets.get(run.from() - 1));
            if (touches && run.seenAtMillis() / MILLIS_PER_MINUTE == now / MILLIS_PER_MINUTE) {
                String delete = "DELETE FROM lifecycle_seen WHERE account = ? AND update_id = ?";
                connection.update(delete, fence.queueId(), Long.toString(start + run.to() - 1));
                joined.set(run.from(), run.to());
                seenAt = Math.max(seenAt, run.seenAtMillis());
            }
        }
        for (int from = joined.nextSetBit(0); from >= 0; ) {
            int to = joined.nextClearBit(from);
            String last = Long.toString(start + to - 1);
            connection.update(INSERT + ", run) VALUES (?, ?, ?, ?)", fence.queueId(), last, seenAt, to - from);
            from = joined.nextSetBit(to);
        }
    }

    /** Clears the offsets that the queue has seen, and gives at least the runs that hold or touch any of them. */
    private static List<Run> dropSeen(SqlConnection connection, long queueId, long start, BitSet offsets)
            throws SQLException {
        String last = Long.toString(start + BLOCK - 1);
        List<Run> runs = connection.query(
                "SELECT update_id, coalesce(run, 1), seen_at FROM lifecycle_seen"
                        + " WHERE account = ? AND update_id BETWEEN ? AND ? AND length(update_id) = ?",
                row -> {
                    long number = numberIn(row.text(1));
                    int to = blockOf(number) == start ? offsetOf(number) + 1 : 0;
                    return new Run(to - (int) row.number(2), to, row.number(3));
                },
                queueId,
                Long.toString(start + Math.max(0, offsets.nextSetBit(0) - 1)),
                last,
                last.length());
        // Other texts can sort between the numbers.
        runs.removeIf(run -> run.to() == 0);
        runs.forEach(run -> offsets.clear(run.from(), run.to()));
        return runs;
    }

    /** Gives each id a row, and returns those that had none. */
    private Set<String> rememberEach(SqlConnection connection, List<String> ids, long now) throws SQLException {
        List<Object> values = new ArrayList<>(List.of(fence.queueId(), now));
        values.addAll(ids);
        String condition = "true";
        if (name.isPartition()) {
            condition = "NOT EXISTS (SELECT 1 FROM lifecycle_seen WHERE account = ? AND update_id = column1)";
            values.add(fence.wholeQueueId());
        }
        // RETURNING, as a driver that rewrites batches does not tell which rows it inserted.
        String remember = INSERT + ") SELECT ?, column1, ? FROM (VALUES (?)" + ",(?)".repeat(ids.size() - 1)
                + ") AS ids WHERE " + condition + " ON CONFLICT DO NOTHING RETURNING update_id";
        return new HashSet<>(connection.query(remember, row -> row.text(1), values.toArray()));
    }

    /** The number from 1,000 up that the id spells in the usual way, so that no two ids give the same. */
    private static long numberIn(String id) {
        if (id.length() < 4 || id.length() > MOST_DIGITS || id.charAt(0) == '0') {
            return NO_NUMBER;
        }
        for (int i = 0; i < id.length(); i++) {
            if (id.charAt(i) < '0' || id.charAt(i) > '9') {
                return NO_NUMBER;
            }
        }
        return Long.parseLong(id);
    }

    private static long blockOf(long number) {
        return number - number % BLOCK;
    }

    private static int offsetOf(long number) {
        return (int) (number % BLOCK);
    }
}
