package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.internal.text.TextPager;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.queue.internal.QueueThreads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows a growing text through the adapter's previews, one message's worth at a time. Thread-safe. */
final class DefaultDraft implements Draft {

    private static final Logger log = LoggerFactory.getLogger(DefaultDraft.class);
    private static final CompletableFuture<?> NOTHING = CompletableFuture.completedFuture(null);

    /** More than any usual answer has, so that a flood limit holds up only a stream that may be endless. */
    private static final int PAGES_AHEAD = 20;

    /** One message's worth. */
    private static final class Page {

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
    private final QueueThreads threads;
    private final TextPager text;
    private Page page;
    private boolean finished;
    private boolean changed;
    private boolean showingOrResting;
    private Future<?> nextShow = NOTHING;
    private volatile CompletableFuture<?> awaitedSend = NOTHING;

    /** The sends of the latest pages, oldest first. Only the holder of {@link #writing} uses it. */
    private final Deque<CompletableFuture<?>> latestSends = new ArrayDeque<>(2);

    DefaultDraft(Replies replies, QueueThreads threads) {
        this.replies = replies;
        this.threads = threads;
        this.page = new Page(replies.newPreview());
        this.text = new TextPager(page.preview.limits());
    }

    @Override
    public DefaultDraft push(String more) {
        return push(Text.of(more));
    }

    @Override
    public DefaultDraft push(Text more) {
        writing.lock();
        try {
            List<Text> full = fill(more);
            if (!full.isEmpty()) {
                send(full);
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
        finish(false);
    }

    /** As {@link #finish()}. A text that is cut short may end in the middle of its markup. */
    void finish(boolean cutShort) {
        writing.lock();
        try {
            send(takeRest(cutShort));
        } finally {
            writing.unlock();
        }
    }

    /** Completes when all but the latest pages have been sent; a producer that waits for it cannot outrun the platform. */
    CompletableFuture<?> whenCaughtUp() {
        return awaitedSend;
    }

    /** Adds to the text, and gives the messages that are full. The first of them takes the current preview's place. */
    private synchronized List<Text> fill(Text more) {
        if (finished) {
            return List.of();
        }
        changed = true;
        List<Text> full = text.add(more);
        if (!full.isEmpty()) {
            closePage();
        }
        return full;
    }

    private synchronized List<Text> takeRest(boolean cutShort) {
        if (finished) {
            return List.of();
        }
        finished = true;
        closePage();
        return cutShort ? text.finishAsShown() : text.finish();
    }

    private void closePage() {
        page.closed = true;
        nextShow.cancel(false);
    }

    /** Sends each message in the place of a preview of its own.  */
    private void send(List<Text> messages) {
        for (int index = 0; index < messages.size(); index++) {
            Preview preview = index == 0 ? page.preview : replies.newPreview();
            if (!messages.get(index).toString().isBlank()) {
                latestSends.add(replies.finish(preview, Reply.of(messages.get(index))));
                if (latestSends.size() > PAGES_AHEAD) {
                    awaitedSend = latestSends.remove();
                }
            }
        }
    }

    private synchronized void turnPage() {
        page = new Page(replies.newPreview());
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
            threads.clock().schedule(threads.timer(), shown.preview.interval(), this::rested);
        });
    }

    private CompletableFuture<?> showLatest(Page shown) {
        Text latest;
        synchronized (this) {
            if (shown.closed) {
                return NOTHING;
            }
            changed = false;
            latest = text.preview();
        }
        return shown.preview.show(latest);
    }

    private synchronized void rested() {
        showingOrResting = false;
        if (!page.closed) {
            Duration wait = changed ? Duration.ZERO : page.preview.keepAlive();
            nextShow = threads.clock().schedule(threads.timer(), wait, this::show);
        }
    }
}
