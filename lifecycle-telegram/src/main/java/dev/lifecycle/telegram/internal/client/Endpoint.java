package dev.lifecycle.telegram.internal.client;

import io.vertx.core.http.HttpMethod;
import java.util.regex.Pattern;

/** Where a request goes. Its path holds the token; its {@code publicUrl} does not. */
final class Endpoint {

    private static final Pattern METHOD_NAME = Pattern.compile("\\w+");
    private static final Pattern SENDS_MESSAGE = Pattern.compile("(?i)(send|copy|forward)(?!chat|gift|.*draft).+");
    private static final Pattern SHOWS_TYPING = Pattern.compile("(?i)send(chataction|.*draft)");

    private static final Pattern MOVES_FILE = Pattern.compile(
            "(?i)getfile|editmessagemedia|send(photo|livephoto|video|videonote|animation|audio|voice|document|mediagroup|paidmedia)");

    final String name;
    final HttpMethod verb;
    final String path;
    final String publicUrl;
    final boolean sendsMessage;

    /** Whether it is a draft or a chat action. */
    final boolean showsTyping;

    /** Whether a local server may have to move a file from or to Telegram before it answers. */
    final boolean movesFile;

    private Endpoint(
            String name, HttpMethod verb, ClientSettings settings, BotToken token, String before, String after) {
        String root = settings.apiUrl().getRawPath().replaceFirst("/+$", "");
        String origin =
                settings.apiUrl().getScheme() + "://" + settings.apiUrl().getRawAuthority();
        this.name = name;
        this.verb = verb;
        String environment = settings.testEnvironment() ? "/test/" : "/";
        this.path = root + before + token.reveal() + environment + after;
        this.publicUrl = origin + root + before + token + environment + token.scrub(after);
        this.movesFile = !settings.isCloud() && MOVES_FILE.matcher(name).matches();
        this.sendsMessage = SENDS_MESSAGE.matcher(name).matches();
        this.showsTyping = SHOWS_TYPING.matcher(name).matches();
    }

    static Endpoint ofMethod(String name, ClientSettings settings, BotToken token) {
        if (!METHOD_NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("Not the name of a Bot API method: " + token.scrub(name));
        }
        return new Endpoint(name, HttpMethod.POST, settings, token, "/bot", name);
    }

    static Endpoint ofFile(String encodedPath, ClientSettings settings, BotToken token) {
        return new Endpoint("download", HttpMethod.GET, settings, token, "/file/bot", encodedPath);
    }
}
