package dev.lifecycle.spring.webchat;

import dev.lifecycle.webchat.internal.WebChatDefaults;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The chat page.
 *
 * @param enabled Whether the application serves its bot on a chat page. It needs the dependency lifecycle-webchat.
 * @param path Where the page is, below the application's context path or base path.
 * @param hosts The host names under which anyone may use the page. Without them it serves only this machine.
 * @param languages The tags of the languages that a visitor can pick. With none, the browser's language is used.
 * @param startText What the page sends for a visitor whose chat is empty. If it is blank, nothing.
 * @param hooksPanel Whether visitors see their chat's hooks and the owners of all handlers. For development.
 * @param awayTimeout How long a message waits for a visitor who is away.
 * @param maxVisitors How many visitors may have a page open.
 * @param maxHeldRequests How many idle pages may keep a request open; the others ask every few seconds. By default 250 on a servlet
 *     container, and else all.
 * @param visitorRate How many messages and presses one visitor may send in a minute, a quarter of them at once.
 * @param overallRate How many messages, presses and arrivals all visitors together may cause in a minute.
 */
@ConfigurationProperties("lifecycle.webchat")
public record WebChatProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("/chat") String path,
        @DefaultValue List<String> hosts,
        @DefaultValue List<String> languages,
        @DefaultValue(WebChatDefaults.START_TEXT) String startText,
        @DefaultValue("false") boolean hooksPanel,
        @DefaultValue(WebChatDefaults.AWAY_DAYS + "d") Duration awayTimeout,
        @DefaultValue("" + WebChatDefaults.MAX_VISITORS) int maxVisitors,
        @Nullable Integer maxHeldRequests,
        @DefaultValue("" + WebChatDefaults.VISITOR_RATE) int visitorRate,
        @DefaultValue("" + WebChatDefaults.OVERALL_RATE) int overallRate) {}
