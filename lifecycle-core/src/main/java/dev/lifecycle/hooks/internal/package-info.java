/** Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.hooks.internal;

import org.jspecify.annotations.NullMarked;
