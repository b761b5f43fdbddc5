package dev.lifecycle.spring.server;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.ServerRequestReceived;
import dev.lifecycle.hooks.ServerResponseSent;
import dev.lifecycle.spring.internal.Secrets;
import jakarta.servlet.AsyncContext;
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

    private final OpenAsyncRequests open = new OpenAsyncRequests();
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
            if (!ending.follow(request)) {
                ending.end(threw);
            }
        }
    }

    @Override
    public void destroy() {
        open.close();
    }

    /** After the filter that applies forwarded headers, and before any that could refuse the request. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 1;
    }

    private final class Ending implements AsyncListener, OpenAsyncRequests.Request {
        private final ServerRequestReceived request;
        private final HttpServletResponse response;
        private final AtomicBoolean announced = new AtomicBoolean();
        private volatile boolean clientLeft;

        /** A response cannot be read once the container has dropped its request. */
        private volatile int lastStatus;

        Ending(ServerRequestReceived request, HttpServletResponse response) {
            this.request = request;
            this.response = response;
        }

        /** Waits for the end of a request that has gone asynchronous, and tells whether it has. */
        boolean follow(ServletRequest started) {
            try {
                if (started.isAsyncStarted()) {
                    follow(started.getAsyncContext());
                    return true;
                }
            } catch (IllegalStateException endedMeanwhile) {
                // A failed write on another thread has ended it.
            }
            return false;
        }

        private void follow(AsyncContext context) {
            lastStatus = response.getStatus();
            context.addListener(this);
            open.add(this, context);
        }

        /** The container turns an exception into a 500 only after the filters have returned. */
        void end(boolean threw) {
            announce(
                    threw && !response.isCommitted()
                            ? HttpServletResponse.SC_INTERNAL_SERVER_ERROR
                            : response.getStatus());
        }

        private void announce(int status) {
            // Tomcat completes twice when an asynchronous request ends on the error page.
            if (!announced.getAndSet(true) && bus.hasHandlers(Hooks.SERVER_RESPONSE)) {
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
        public void dropped() {
            announce(lastStatus);
        }

        @Override
        public void onComplete(AsyncEvent event) {
            end(false);
            open.remove(this);
        }

        @Override
        public void onStartAsync(AsyncEvent event) {
            follow(event.getAsyncContext());
        }

        @Override
        public void onError(AsyncEvent event) {
            boolean begun = response.isCommitted();
            clientLeft = event.getThrowable() instanceof IOException && !begun;
            lastStatus = begun ? response.getStatus() : HttpServletResponse.SC_INTERNAL_SERVER_ERROR;
        }

        @Override
        public void onTimeout(AsyncEvent event) {
            // The container goes on to answer, and then completes.
        }
    }
}
