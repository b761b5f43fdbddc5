/** Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.events.internal;

import org.jspecify.annotations.NullMarked;
