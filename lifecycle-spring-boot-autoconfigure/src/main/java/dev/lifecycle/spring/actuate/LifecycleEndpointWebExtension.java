package dev.lifecycle.spring.actuate;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** The endpoint over HTTP, where the user is known. */
@EndpointWebExtension(endpoint = LifecycleEndpoint.class)
class LifecycleEndpointWebExtension {

    private final LifecycleEndpoint endpoint;
    private final LifecycleEndpointProperties properties;

    LifecycleEndpointWebExtension(LifecycleEndpoint endpoint, LifecycleEndpointProperties properties) {
        this.endpoint = endpoint;
        this.properties = properties;
    }

    /** The present state, with that many failed entries of each queue. */
    @ReadOperation
    public LifecycleReport report(SecurityContext user, @Nullable Integer limit) {
        if (limit != null && limit < 0) {
            throw LifecycleEndpoint.invalid("'limit' must be 0 or more");
        }
        return endpoint.report(
                limit == null ? LifecycleEndpoint.FAILURES_SHOWN : limit,
                properties.showValues().isShown(user, properties.roles()));
    }
}
