package dev.lifecycle.spring.internal.webhook;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.core.Ordered;

/**
 * Keeps the raw body of a request to an endpoint. A servlet container consumes a form's body as soon as any filter asks for a
 * parameter, and its signature could then not be checked.
 *
 * @param servletPath that of Spring's dispatcher; empty for the root
 */
public record EarlyBodyFilter(MountedWebhooks webhooks, String servletPath, int limit) implements Filter, Ordered {

    private static final String BODY = EarlyBodyFilter.class.getName();

    /** The body that this filter has kept, or else the request's own. Of one over the limit it gives one byte more than that. */
    static byte[] bodyOf(ServletRequest request, int limit) throws IOException {
        return request.getAttribute(BODY) instanceof byte[] kept
                ? kept
                : request.getInputStream().readNBytes(limit + 1);
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (!webhooks.isEmpty()
                && request instanceof HttpServletRequest http
                && webhooks.serves(http.getRequestURI(), http.getContextPath() + servletPath)) {
            request.setAttribute(BODY, bodyOf(request, limit));
        }
        chain.doFilter(request, response);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
