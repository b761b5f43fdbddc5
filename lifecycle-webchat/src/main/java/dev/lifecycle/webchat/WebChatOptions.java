package dev.lifecycle.webchat;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.webchat.internal.VisitorUpdate;
import dev.lifecycle.webchat.internal.WebChatDefaults;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The settings of a {@link WebChatAdapter}, which reads them once, when it is created. Not thread-safe. */
public final class WebChatOptions {

    private Set<String> hosts = Set.of();
    private List<String> languages = List.of();
    private String startText = WebChatDefaults.START_TEXT;
    private boolean hooksPanel;
    private Duration awayTimeout = Duration.ofDays(WebChatDefaults.AWAY_DAYS);
    private int maxVisitors = WebChatDefaults.MAX_VISITORS;
    private int maxHeldRequests = Integer.MAX_VALUE;
    private int visitorRate = WebChatDefaults.VISITOR_RATE;
    private int overallRate = WebChatDefaults.OVERALL_RATE;
    private Translator translator = (language, key, arguments) -> key;

    /** The host names under which anyone may use the page. Without them it serves only this machine, under a loopback name. */
    public WebChatOptions hosts(Collection<String> names) {
        for (String name : names) {
            if (!name.matches("[A-Za-z0-9.-]+|\\[[0-9A-Fa-f:.]+]")) {
                throw new SetupException(
                        "The web chat's host \"" + name + "\" is no host name.",
                        "List each name in full, such as chat.example.com, with no scheme, port or wildcard.");
            }
        }
        hosts = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toUnmodifiableSet());
        return this;
    }

    /** The listed hosts, in lower case. */
    public Set<String> hosts() {
        return hosts;
    }

    /** The IETF tags of the languages that a visitor can pick. With none, the browser's language is used. */
    public WebChatOptions languages(List<String> tags) {
        for (String tag : tags) {
            if (!VisitorUpdate.isLanguage(tag)) {
                throw new SetupException(
                        "The web chat's language \"" + tag + "\" is no language tag.", "Write it as en or pt-BR.");
            }
        }
        languages = List.copyOf(tags);
        return this;
    }

    /** The languages that a visitor can pick. */
    public List<String> languages() {
        return languages;
    }

    /** What the page sends for a visitor whose chat is empty; {@code /start} by default, and nothing if it is blank. */
    public WebChatOptions startText(String text) {
        startText = text;
        return this;
    }

    /** What the page sends in an empty chat. */
    public String startText() {
        return startText;
    }

    /** Whether visitors see their chat's hooks and the owners of all handlers. It is meant for development, and off by default. */
    public WebChatOptions hooksPanel(boolean shown) {
        hooksPanel = shown;
        return this;
    }

    /** Whether the panel of hooks is shown. */
    public boolean hooksPanel() {
        return hooksPanel;
    }

    /** How long a message waits for a visitor who is away; 7 days by default. */
    public WebChatOptions awayTimeout(Duration time) {
        positive("away-timeout", time.toMillis());
        awayTimeout = time;
        return this;
    }

    /** How long a message waits for its visitor. */
    public Duration awayTimeout() {
        return awayTimeout;
    }

    /** How many visitors may have a page open; 10,000 by default. Further pages wait for room. */
    public WebChatOptions maxVisitors(int count) {
        maxVisitors = positive("max-visitors", count);
        return this;
    }

    /** How many visitors may have a page open. */
    public int maxVisitors() {
        return maxVisitors;
    }

    /**
     * How many idle pages may keep a request open, for servers on which an open request takes much memory. Further pages ask every
     * few seconds. As many again are held for visitors who have just written. With more than eight
     * times as many visitors, each connection is closed after its answer. By default there is no limit.
     */
    public WebChatOptions maxHeldRequests(int count) {
        maxHeldRequests = positive("max-held-requests", count);
        return this;
    }

    /** How many idle pages may keep a request open. */
    public int maxHeldRequests() {
        return maxHeldRequests;
    }

    /** How many messages and presses one visitor may send in a minute, a quarter of them at once; 120 by default. */
    public WebChatOptions visitorRate(int perMinute) {
        visitorRate = positive("visitor-rate", perMinute);
        return this;
    }

    /** What one visitor may send in a minute. */
    public int visitorRate() {
        return visitorRate;
    }

    /** As {@link #visitorRate(int)} for all visitors together, where an arrival counts too; 30,000 by default. */
    public WebChatOptions overallRate(int perMinute) {
        overallRate = positive("overall-rate", perMinute);
        return this;
    }

    /** What all visitors may send in a minute. */
    public int overallRate() {
        return overallRate;
    }

    /** Where texts such as {@code lifecycle.webchat.title} are looked for before the built-in ones. It must not block. */
    public WebChatOptions translator(Translator texts) {
        translator = texts;
        return this;
    }

    /** Where the page's texts are looked for first. */
    public Translator translator() {
        return translator;
    }

    private static int positive(String name, long value) {
        if (value < 1) {
            throw new SetupException("The web chat's " + name + " is " + value + ".", "Set it above zero.");
        }
        return (int) Math.min(value, Integer.MAX_VALUE);
    }
}
