package dev.lifecycle.sample.page;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** The pages that are open, by visitor. Thread-safe; no call blocks. */
final class OpenPages {

    private static final int MOST_PAGES = 200;

    /** A page that falls this far behind is closed. */
    private static final int MOST_UNSENT = 256;

    private final Map<String, List<Sinks.Many<Frame>>> byVisitor = new HashMap<>();
    private int count;
    private boolean closed;

    /** The frames for one more page of the visitor. They end at once if there is no room for it. */
    Flux<Frame> open(String visitor, Runnable onOpen) {
        return Flux.defer(() -> {
            Sinks.Many<Frame> page = Sinks.many().unicast().onBackpressureBuffer(new ArrayBlockingQueue<>(MOST_UNSENT));
            if (!add(visitor, page)) {
                return Flux.empty();
            }
            onOpen.run();
            return page.asFlux().doFinally(signal -> remove(visitor, page));
        });
    }

    /** Tells whether any page of the visitor has taken the frame. */
    synchronized boolean show(String visitor, Frame frame) {
        boolean taken = false;
        for (Sinks.Many<Frame> page : List.copyOf(byVisitor.getOrDefault(visitor, List.of()))) {
            if (page.tryEmitNext(frame).isSuccess()) {
                taken = true;
            } else {
                page.tryEmitComplete();
            }
        }
        return taken;
    }

    /** Ends every page's frames, as an open socket would hold up the web server's shutdown. */
    synchronized void close() {
        closed = true;
        byVisitor.values().stream().flatMap(List::stream).toList().forEach(Sinks.Many::tryEmitComplete);
    }

    private synchronized boolean add(String visitor, Sinks.Many<Frame> page) {
        if (closed || count == MOST_PAGES) {
            return false;
        }
        count++;
        return byVisitor.computeIfAbsent(visitor, id -> new ArrayList<>()).add(page);
    }

    private synchronized void remove(String visitor, Sinks.Many<Frame> page) {
        count--;
        byVisitor.computeIfPresent(visitor, (id, pages) -> pages.remove(page) && pages.isEmpty() ? null : pages);
    }
}
