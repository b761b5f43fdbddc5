package dev.lifecycle.testing;

import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.QueueStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A real storage whose queues can be cut off between two calls, as the death of its process would. */
public final class CrashableStorage implements Storage {

    private final Storage real;
    private final List<QueueStore> inboxes = new ArrayList<>();
    private final Map<String, Integer> calls = new HashMap<>();
    private boolean crashed;

    public CrashableStorage(Storage real) {
        this.real = real;
    }

    /** Drops the lock with no record of a stop. Nothing is written from now on. */
    public synchronized void crash() {
        crashed = true;
        inboxes.forEach(QueueStore::close);
    }

    /** How often that method of its queues has been called. */
    public synchronized int calls(String method) {
        return calls.getOrDefault(method, 0);
    }

    @Override
    public synchronized QueueStore inbox(String account) {
        QueueStore inbox = real.inbox(account);
        inboxes.add(inbox);
        return untilCrash(QueueStore.class, inbox);
    }

    private <T> T untilCrash(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    synchronized (this) {
                        if (crashed && !Set.of("size", "close").contains(method.getName())) {
                            throw new StorageException("crashed", null);
                        }
                        calls.merge(method.getName(), 1, Integer::sum);
                        try {
                            return method.invoke(target, arguments);
                        } catch (InvocationTargetException thrown) {
                            throw thrown.getCause();
                        }
                    }
                }));
    }

    @Override
    public String backend() {
        return real.backend();
    }

    @Override
    public String location() {
        return real.location();
    }

    @Override
    public boolean isDurable() {
        return real.isDurable();
    }

    @Override
    public QueueStorage queues() {
        return untilCrash(QueueStorage.class, real.queues());
    }

    @Override
    public ValueStore values(String account) {
        return real.values(account);
    }

    @Override
    public void close() {
        real.close();
    }
}
