package dev.lifecycle.spring.actuate;

import java.util.Set;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What the {@code lifecycle} endpoint shows.
 *
 * @param showValues When the content and the error message of a failed update, message or event are shown: never,
 *     always or when-authorized.
 * @param roles The roles of which a user needs one to be authorized. If empty, every authenticated user is.
 */
@ConfigurationProperties("management.endpoint.lifecycle")
public record LifecycleEndpointProperties(
        @DefaultValue("never") Show showValues,
        @DefaultValue Set<String> roles) {}
