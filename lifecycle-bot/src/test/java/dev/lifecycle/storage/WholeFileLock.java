package dev.lifecycle.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Another process, which tries to lock a file as storage format 1 does, and keeps the lock until it is closed. */
final class WholeFileLock implements AutoCloseable {

    private final Process process;
    private final boolean held;

    WholeFileLock(Path file) throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        WholeFileLock.class.getName(),
                        file.toString())
                .start();
        int answer = process.getInputStream().read();
        if (answer != 'y' && answer != 'n') {
            process.destroy();
            throw new IOException("The process gave no answer");
        }
        held = answer == 'y';
    }

    boolean isHeld() {
        return held;
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }

    public static void main(String[] arguments) throws IOException {
        try (var channel =
                FileChannel.open(Path.of(arguments[0]), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            System.out.write(channel.tryLock() == null ? 'n' : 'y');
            System.out.flush();
            System.in.readAllBytes();
        }
    }
}
