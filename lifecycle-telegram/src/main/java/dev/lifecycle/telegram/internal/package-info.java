/** Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.telegram.internal;

import org.jspecify.annotations.NullMarked;
