package dev.lifecycle.database.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.database.WriteRejectedException;
import dev.lifecycle.testing.Waits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupCommitTests {

    @TempDir
    Path directory;

    @Test
    void waitingWritesShareOneCommitAndARejectedOneFailsAlone() throws Exception {
        Path file = Files.createFile(directory.resolve("test.db"));
        var shared = new SharedConnection("the test's file", () -> SqliteDriver.open(file));
        shared.call(connection -> connection.update("CREATE TABLE numbers (n INTEGER CHECK (n <> 13))"));

        assertThat(writeBehindARunningCommit(shared, 1, 2, 3, 4)).containsExactly("commit", "commit");
        assertThat(writeBehindARunningCommit(shared, 11, 12, 13, 14)).containsOnlyOnce("rejected 13");

        List<Long> stored = shared.call(connection -> connection.query("SELECT n FROM numbers", row -> row.number(1)));
        assertThat(stored).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 11L, 12L, 14L);
        shared.disconnect();
    }

    /** Holds up the first commit until all numbers wait, and gives what happened. */
    private static List<String> writeBehindARunningCommit(SharedConnection shared, int... numbers)
            throws InterruptedException {
        List<String> events = new CopyOnWriteArrayList<>();
        var allWait = new CompletableFuture<Void>();
        var commits = new GroupCommit(work -> {
            allWait.join();
            shared.call(work);
            events.add("commit");
        });
        List<Thread> writers = new ArrayList<>();
        for (int number : numbers) {
            var writer = new Thread(() -> {
                try {
                    commits.update("row " + number, "INSERT INTO numbers VALUES (?)", number);
                } catch (WriteRejectedException rejection) {
                    events.add("rejected " + number);
                }
            });
            writers.add(writer);
            writer.start();
            Waits.until(() -> writer.getState() == Thread.State.WAITING);
        }
        allWait.complete(null);
        for (Thread writer : writers) {
            writer.join();
        }
        return events;
    }
}
