package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Text;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows a growing text through the adapter's previews, one message's worth at a time. Thread-safe. */
final class DefaultDraft implements Draft {

    private static final Logger log = LoggerFactory.getLogger(DefaultDraft.class);
    private static final CompletableFuture<?> NOTHING = CompletableFuture.completedFuture(null);

    /** One message's worth. */
    private static final class Page {
        final StringBuilder text = new StringBuilder();
        final Preview preview;
        boolean closed;

        Page(Preview preview) {
            this.preview = preview;
        }
    }

    /**
     * Keeps the writers in order while they send, which runs users' hooks. The monitor must not be held then, as the
     * platform's I/O thread and the timer take it.
     */
    private final ReentrantLock writing = new ReentrantLock();

    private final Replies replies;
    private final ScheduledExecutorService timer;
    private Page page;
    private boolean changed;
    private boolean showingOrResting;
    private Future<?> nextShow = NOTHING;
    private volatile CompletableFuture<?> lastSend = NOTHING;

    DefaultDraft(Replies replies, ScheduledExecutorService timer) {
        this.replies = replies;
        this.timer = timer;
        this.page = new Page(replies.newPreview());
    }

    @Override
    public DefaultDraft push(String more) {
        writing.lock();
        try {
            for (String overflow = fill(more); !overflow.isEmpty(); overflow = fill(overflow)) {
                sendPage();
                turnPage();
            }
        } finally {
            writing.unlock();
        }
        show();
        return this;
    }

    @Override
    public void finish() {
        writing.lock();
        try {
            sendPage();
        } finally {
            writing.unlock();
        }
    }

    /** Completes when the full pages so far have settled; a producer that waits for it cannot outrun the platform. */
    CompletableFuture<?> whenCaughtUp() {
        return lastSend;
    }

    /** Adds to the page, and gives what does not fit on it. */
    private synchronized String fill(String more) {
        if (page.closed) {
            return "";
        }
        changed = true;
        page.text.append(more);
        int limit = page.preview.longestText();
        if (page.text.length() <= limit) {
            return "";
        }
        String whole = page.text.toString();
        // Just enough for the first cut, or one long push would be split anew for each page.
        String head = whole.substring(0, (int) Math.min(whole.length(), 2L * limit));
        page.text.setLength(Text.of(head).split(limit).get(0).toString().length());
        return whole.substring(page.text.length());
    }

    private synchronized void turnPage() {
        page = new Page(replies.newPreview());
    }

    private void sendPage() {
        Page full;
        synchronized (this) {
            if (page.closed) {
                return;
            }
            full = page;
            full.closed = true;
            nextShow.cancel(false);
        }
        String text = full.text.toString();
        if (!text.isBlank()) {
            lastSend = replies.send(Reply.text(text), full.preview::finish);
        }
    }

    void show() {
        Page shown;
        synchronized (this) {
            if (showingOrResting || page.closed) {
                return;
            }
            showingOrResting = true;
            nextShow.cancel(false);
            shown = page;
        }
        replies.inChatOrder(() -> showLatest(shown)).whenComplete((any, failure) -> {
            if (failure != null) {
                log.debug("Could not show a draft: {}", failure.toString());
            }
            timer.schedule(this::rested, shown.preview.interval().toNanos(), TimeUnit.NANOSECONDS);
        });
    }

    private CompletableFuture<?> showLatest(Page shown) {
        String text;
        synchronized (this) {
            if (shown.closed) {
                return NOTHING;
            }
            changed = false;
            text = shown.text.toString();
        }
        return shown.preview.show(text);
    }

    private synchronized void rested() {
        showingOrResting = false;
        if (!page.closed) {
            long wait = changed ? 0 : page.preview.keepAlive().toNanos();
            nextShow = timer.schedule(this::show, wait, TimeUnit.NANOSECONDS);
        }
    }
}
