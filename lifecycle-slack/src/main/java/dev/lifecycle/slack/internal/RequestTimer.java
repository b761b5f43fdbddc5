package dev.lifecycle.slack.internal;

import dev.lifecycle.slack.SlackRequestListener;
import java.io.IOException;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Response;

/** Reports each request of an account's HTTP client, also those that handlers make through the SDK. */
record RequestTimer(HttpUrl apiUrl, SlackRequestListener listener) implements Interceptor {

    private static final Pattern METHOD = Pattern.compile("[a-zA-Z]+(\\.[a-zA-Z0-9]+){1,5}");

    @Override
    public Response intercept(Chain chain) throws IOException {
        long began = System.nanoTime();
        int status = 0;
        try {
            Response response = chain.proceed(chain.request());
            status = response.code();
            return response;
        } finally {
            listener.attempted(methodOf(chain.request().url()), status, System.nanoTime() - began);
        }
    }

    /** Nothing is told of any other URL, which may be a credential. */
    private String methodOf(HttpUrl url) {
        String base = apiUrl.encodedPath();
        String path = url.encodedPath();
        String name = url.host().equals(apiUrl.host()) && path.startsWith(base) ? path.substring(base.length()) : "";
        return METHOD.matcher(name).matches() ? name : "url";
    }
}
