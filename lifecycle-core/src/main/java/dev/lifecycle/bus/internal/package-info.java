/** Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.bus.internal;

import org.jspecify.annotations.NullMarked;
