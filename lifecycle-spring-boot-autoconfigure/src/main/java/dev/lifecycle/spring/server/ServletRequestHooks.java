package dev.lifecycle.spring.server;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.ServerRequestReceived;
import dev.lifecycle.hooks.ServerResponseSent;
import dev.lifecycle.spring.internal.Secrets;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.core.Ordered;

/** Fires the request hooks. Boot maps a plain filter to the first dispatch alone, so each request passes once. */
final class ServletRequestHooks implements Filter, Ordered {

    private final LifecycleBus bus;

    ServletRequestHooks(LifecycleBus bus) {
        this.bus = bus;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        boolean wantsRequest = bus.hasHandlers(Hooks.SERVER_REQUEST);
        if (!(wantsRequest || bus.hasHandlers(Hooks.SERVER_RESPONSE))
                || !(request instanceof HttpServletRequest http)) {
            chain.doFilter(request, response);
            return;
        }
        var received = new ServerRequestReceived(
                http.getMethod(), Secrets.inPath(http.getRequestURI()), Objects.toString(http.getRemoteAddr(), ""));
        if (wantsRequest) {
            bus.fire(Hooks.SERVER_REQUEST, received);
        }
        var ending = new Ending(received, (HttpServletResponse) response);
        boolean threw = true;
        try {
            chain.doFilter(request, response);
            threw = false;
        } finally {
            if (request.isAsyncStarted()) {
                request.getAsyncContext().addListener(ending);
            } else {
                ending.announce(threw);
            }
        }
    }

    /** After the filter that applies forwarded headers, and before any that could refuse the request. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 1;
    }

    private final class Ending implements AsyncListener {
        private final ServerRequestReceived request;
        private final HttpServletResponse response;
        private final AtomicBoolean completed = new AtomicBoolean();
        private volatile boolean clientLeft;

        Ending(ServerRequestReceived request, HttpServletResponse response) {
            this.request = request;
            this.response = response;
        }

        /** The container turns an exception into a 500 only after the filters have returned. */
        void announce(boolean threw) {
            if (bus.hasHandlers(Hooks.SERVER_RESPONSE)) {
                int status = threw && !response.isCommitted()
                        ? HttpServletResponse.SC_INTERNAL_SERVER_ERROR
                        : response.getStatus();
                bus.fire(
                        Hooks.SERVER_RESPONSE,
                        new ServerResponseSent(
                                request.method(),
                                request.path(),
                                clientLeft ? ServerResponseSent.CLIENT_LEFT : status,
                                request.clientIp()));
            }
        }

        @Override
        public void onComplete(AsyncEvent event) {
            // Tomcat calls twice when an asynchronous request ends on the error page.
            if (!completed.getAndSet(true)) {
                announce(false);
            }
        }

        @Override
        public void onStartAsync(AsyncEvent event) {
            event.getAsyncContext().addListener(this);
        }

        @Override
        public void onError(AsyncEvent event) {
            clientLeft = event.getThrowable() instanceof IOException && !response.isCommitted();
        }

        @Override
        public void onTimeout(AsyncEvent event) {
            // The container goes on to answer, and then completes.
        }
    }
}
