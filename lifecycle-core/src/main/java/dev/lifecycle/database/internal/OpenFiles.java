package dev.lifecycle.database.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.internal.Deadline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The files that a connection depends on, which the operating system lets others delete or replace. Not thread-safe, but
 * for {@link #remove}.
 *
 * <p>It is asked at each commit, and looking at a log that is being written makes its next sync dearer. So it goes by the
 * modification time of the files' directory, which each deletion and renaming changes.
 */
final class OpenFiles {

    /** File systems round their times, by up to 2 s. A second change within that time may leave the time as it was. */
    private static final Duration TIME_RESOLUTION = Duration.ofSeconds(2);

    /** By object and not by value, as two locks can be in one file. */
    private final Collection<SqliteFiles.Identity> files = new CopyOnWriteArrayList<>();

    private final Set<Path> directories = new LinkedHashSet<>();
    private final Duration resolution;
    private List<Stamp> stamps = List.of();
    private Deadline stampsSettle = Deadline.in(Duration.ZERO);
    private boolean stampsSuffice;

    private record Stamp(@Nullable Object key, FileTime modified) {}

    OpenFiles() {
        this(TIME_RESOLUTION);
    }

    OpenFiles(Duration resolution) {
        this.resolution = resolution;
    }

    void add(SqliteFiles.Identity file) {
        remove(file);
        files.add(file);
        directories.add(requireNonNull(file.path().getParent()));
        stampsSuffice = false;
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(SqliteFiles.Identity file) {
        files.removeIf(known -> known == file);
    }

    void clear() {
        files.clear();
        directories.clear();
    }

    /** A path that no longer leads to its file, or null. */
    @Nullable
    Path findDisplaced() {
        List<Stamp> current = readStamps();
        if (current.isEmpty() || !current.equals(stamps)) {
            stamps = current;
            stampsSettle = Deadline.in(resolution);
            stampsSuffice = false;
        } else if (stampsSuffice) {
            return null;
        }
        boolean settled = stampsSettle.hasPassed();
        for (SqliteFiles.Identity file : files) {
            if (!file.isInPlace()) {
                return file.path();
            }
        }
        stampsSuffice = settled;
        return null;
    }

    /** Empty if a directory is gone. */
    private List<Stamp> readStamps() {
        List<Stamp> read = new ArrayList<>(directories.size());
        try {
            for (Path directory : directories) {
                BasicFileAttributes attributes = Files.readAttributes(directory, BasicFileAttributes.class);
                read.add(new Stamp(attributes.fileKey(), attributes.lastModifiedTime()));
            }
            return read;
        } catch (IOException gone) {
            return List.of();
        }
    }
}
