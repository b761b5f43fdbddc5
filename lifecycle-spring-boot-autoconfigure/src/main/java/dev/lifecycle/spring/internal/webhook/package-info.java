/** Serves the platforms' requests on the application's own web server. */
@NullMarked
package dev.lifecycle.spring.internal.webhook;

import org.jspecify.annotations.NullMarked;
