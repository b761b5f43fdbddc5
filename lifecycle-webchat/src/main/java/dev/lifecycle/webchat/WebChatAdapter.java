package dev.lifecycle.webchat;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.sun.net.httpserver.HttpHandler;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.CommandList;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.adapter.SendTerms;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.webchat.internal.ChatChange;
import dev.lifecycle.webchat.internal.HookPanel;
import dev.lifecycle.webchat.internal.JdkServerHandler;
import dev.lifecycle.webchat.internal.PageEndpoints;
import dev.lifecycle.webchat.internal.PageFiles;
import dev.lifecycle.webchat.internal.PageJson;
import dev.lifecycle.webchat.internal.PagePreview;
import dev.lifecycle.webchat.internal.PageSetup;
import dev.lifecycle.webchat.internal.VisitorUpdate;
import dev.lifecycle.webchat.internal.Visitors;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Carries a bot over a chat page. Each browser is a user with a private chat. A web server passes the page's requests to
 * {@link #handle}, or mounts the {@link #httpHandler()}. Thread-safe.
 *
 * <p>A message counts as sent when a page has stored it. Until then it waits in the bot's outbox.
 */
public final class WebChatAdapter implements Adapter {

    /** The platform's name. */
    public static final String PLATFORM = "webchat";

    private static final int BUTTON_DATA_BYTES = 1000;

    private final Duration awayTimeout;
    private final boolean hooksPanel;
    private final Visitors visitors;
    private final PageSetup setup;
    private final PageEndpoints endpoints;
    private volatile @Nullable HookPanel panel;

    /** Creates one that takes no messages until its bot runs. */
    public WebChatAdapter(WebChatOptions options) {
        awayTimeout = options.awayTimeout();
        hooksPanel = options.hooksPanel();
        visitors = new Visitors(options);
        setup = new PageSetup(options);
        endpoints = new PageEndpoints(options.hosts(), visitors, setup);
    }

    /** Whether that {@linkplain WebChatRequest#path() path} belongs to the page. */
    public boolean serves(String path) {
        return endpoints.serves(path);
    }

    /**
     * Answers a request without blocking.
     *
     * @return completes within 30 seconds, on a thread that must not be blocked
     */
    public CompletableFuture<WebChatResponse> handle(WebChatRequest request) {
        return endpoints.handle(request);
    }

    /** The page for the JDK's HTTP server, at the path of its context. Give the server an executor: reads and writes block. */
    public HttpHandler httpHandler() {
        return new JdkServerHandler(this);
    }

    /** Adds a line to the panel of hooks, if that is on and the user has a page open. It does not block. */
    public void showHook(String userId, String name, String detail) {
        HookPanel shown = panel;
        if (shown != null) {
            shown.show(userId, name, detail, null);
        }
    }

    @Override
    public String platform() {
        return PLATFORM;
    }

    @Override
    public String accountId() {
        return "page";
    }

    @Override
    public void open(LifecycleBus bus) {
        visitors.open(bus.clock());
        if (hooksPanel) {
            panel = new HookPanel(bus, visitors);
        }
    }

    @Override
    public void startReceiving(Intake intake) {
        visitors.serve(intake);
    }

    @Override
    public boolean acknowledgesOnArrival() {
        return true;
    }

    @Override
    public Duration awayTimeout() {
        return awayTimeout;
    }

    @Override
    public int buttonDataBytes() {
        return BUTTON_DATA_BYTES;
    }

    @Override
    public IncomingUpdate decode(byte[] payload) {
        return VisitorUpdate.decode(payload);
    }

    @Override
    public void check(OutgoingMessage message, boolean edit) {
        PageFiles.check(message.content().files());
    }

    @Override
    public CompletableFuture<SentMessage> send(OutgoingMessage message) {
        return send(message, UUID.randomUUID().toString());
    }

    @Override
    public CompletableFuture<SentMessage> trySend(OutgoingMessage message, Duration patience, String messageId) {
        return send(message, messageId);
    }

    @Override
    public CompletableFuture<SentMessage> send(OutgoingMessage message, SendTerms terms) {
        return send(message, terms.messageId());
    }

    private CompletableFuture<SentMessage> send(OutgoingMessage message, String id) {
        String pressed = message.content().isReplacing()
                        && message.cause() instanceof VisitorUpdate update
                        && update.buttonData() != null
                ? update.messageId()
                : null;
        return show(id, pressed == null ? id : pressed, message);
    }

    @Override
    public CompletableFuture<SentMessage> edit(List<String> partIds, OutgoingMessage content, SendTerms terms) {
        return show(terms.messageId(), partIds.get(0), content);
    }

    private CompletableFuture<SentMessage> show(String change, String messageId, OutgoingMessage message) {
        try {
            // Again, as a file may have gone while its message was stored.
            PageFiles.check(message.content().files());
        } catch (IllegalArgumentException unusable) {
            return failedFuture(unusable);
        }
        SentMessage sent = () -> messageId;
        return visitors.deliver(message.chat().id(), ChatChange.show(change, messageId, message), sent);
    }

    @Override
    public CompletableFuture<?> delete(
            Chat chat, List<String> partIds, @Nullable IncomingUpdate cause, SendTerms terms) {
        return visitors.deliver(chat.id(), ChatChange.delete(terms.messageId(), partIds.get(0)), true);
    }

    @Override
    public CompletableFuture<?> showTyping(Chat chat, @Nullable IncomingUpdate cause) {
        visitors.signal(chat.id(), PageJson.object().put("type", "typing"));
        return completedFuture(null);
    }

    @Override
    public CompletableFuture<?> answerPress(IncomingUpdate press, @Nullable String notice) {
        return notice == null ? completedFuture(null) : notice(press, "notice", notice);
    }

    @Override
    public CompletableFuture<?> alert(IncomingUpdate press, String notice) {
        return notice(press, "alert", notice);
    }

    private CompletableFuture<?> notice(IncomingUpdate press, String type, String text) {
        boolean present = visitors.signal(
                ((VisitorUpdate) press).visitor(),
                PageJson.object().put("type", type).put("text", text));
        return present ? completedFuture(null) : failedFuture(new IllegalStateException("The visitor has left"));
    }

    @Override
    public Preview preview(Chat chat, IncomingUpdate cause, int draftId) {
        return new PagePreview(this, visitors, chat.id(), cause.id(), draftId);
    }

    @Override
    public CompletableFuture<?> publishMenus(List<CommandList> lists) {
        setup.publish(lists);
        return completedFuture(null);
    }

    @Override
    public void stop() {
        visitors.stop();
    }

    @Override
    public void close() {
        HookPanel shown = panel;
        if (shown != null) {
            shown.close();
        }
        visitors.close();
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
        return type == HttpHandler.class ? type.cast(httpHandler()) : Adapter.super.unwrap(type);
    }
}
