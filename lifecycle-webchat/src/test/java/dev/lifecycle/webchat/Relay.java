package dev.lifecycle.webchat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** Passes TCP traffic on to a loopback port. In a cut it drops that traffic and closes nothing, as a lost network does. */
final class Relay implements AutoCloseable {

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();

    volatile boolean dropsRequests;
    volatile boolean dropsAnswers;

    Relay(int target) throws IOException {
        threads.submit(() -> {
            while (true) {
                Socket browser = listener.accept();
                var server = new Socket(listener.getInetAddress(), target);
                sockets.addAll(List.of(browser, server));
                threads.submit(() -> pass(browser, server, () -> dropsRequests));
                threads.submit(() -> pass(server, browser, () -> dropsAnswers));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    void cut(boolean cut) {
        dropsRequests = cut;
        dropsAnswers = cut;
    }

    private static Void pass(Socket from, Socket to, BooleanSupplier dropping) throws IOException {
        byte[] buffer = new byte[8192];
        boolean dead = false;
        to.setTcpNoDelay(true);
        for (int count = from.getInputStream().read(buffer);
                count >= 0;
                count = from.getInputStream().read(buffer)) {
            dead |= dropping.getAsBoolean();
            if (!dead) {
                to.getOutputStream().write(buffer, 0, count);
            }
        }
        if (!dead && !dropping.getAsBoolean()) {
            to.shutdownOutput();
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdownNow();
    }
}
