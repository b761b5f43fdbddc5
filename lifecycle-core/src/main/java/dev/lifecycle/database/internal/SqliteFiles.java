package dev.lifecycle.database.internal;

import dev.lifecycle.SetupException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/** The directory of an SQLite storage. What is created in it can be read by its owner only. */
final class SqliteFiles {

    /** With the extension, this is the 255 bytes that file systems allow. */
    private static final int LONGEST_LOCK_NAME = 250;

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

    /** Creates the name's lock file, unless it exists. Every release must derive the same file from a name. */
    Identity lockFile(String name) throws IOException {
        String plain = name.replaceAll("[^A-Za-z0-9_-]", "-");
        Path path = directory
                .toRealPath()
                .resolve(plain.substring(0, Math.min(plain.length(), LONGEST_LOCK_NAME)) + ".lock");
        try {
            Files.createFile(path, ownerOnly("rw-------"));
        } catch (FileAlreadyExistsException exists) {
            // It is never deleted, as another process may be about to lock it.
        }
        return Identity.of(path);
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
