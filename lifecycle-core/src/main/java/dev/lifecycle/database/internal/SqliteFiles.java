package dev.lifecycle.database.internal;

import dev.lifecycle.SetupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The directory of an SQLite storage. What is created in it can be read by its owner only. */
final class SqliteFiles {

    private final Path directory;

    /** A file as it was when it was opened. */
    record Identity(Path path, @Nullable Object key) {

        static Identity of(Path path) throws IOException {
            return new Identity(
                    path, Files.readAttributes(path, BasicFileAttributes.class).fileKey());
        }

        /** Whether the path still leads to the same file. */
        boolean isInPlace() {
            try {
                return equals(of(path));
            } catch (IOException gone) {
                return false;
            }
        }
    }

    SqliteFiles(Path directory) {
        this.directory = directory.toAbsolutePath().normalize();
    }

    Path database() {
        return directory.resolve("lifecycle.db");
    }

    /** SQLite follows a symbolic link, and keeps the log beside its target. */
    Path writeAheadLog() throws IOException {
        return Path.of(database().toRealPath() + "-wal");
    }

    /** Every release must derive the same file from a name. Names that differ only in punctuation share one. */
    Path lockFile(String name) throws IOException {
        return directory.toRealPath().resolve(name.replaceAll("[^A-Za-z0-9_-]", "-") + ".lock");
    }

    FileChannel openLockFile(Path path) throws IOException {
        return FileChannel.open(
                path, Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE), ownerOnly("rw-------"));
    }

    /** Creates the directory and the empty database file, unless they exist. */
    void create() throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory, ownerOnly("rwx------"));
        }
        try {
            Files.createFile(database(), ownerOnly("rw-------"));
        } catch (FileAlreadyExistsException exists) {
            if (!Files.isWritable(database()) || !Files.isWritable(directory)) {
                throw new IOException("permission denied", exists);
            }
        }
    }

    SetupException unwritable(IOException cause) {
        return new SetupException(
                "Lifecycle cannot write to its storage directory " + directory + " (" + cause + ").",
                "Set lifecycle.storage.directory to a directory that this user can write to and that survives a restart.",
                cause);
    }

    private FileAttribute<?>[] ownerOnly(String permissions) {
        return directory.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }
}
