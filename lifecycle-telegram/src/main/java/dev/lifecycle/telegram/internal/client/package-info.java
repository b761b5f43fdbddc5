/** Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.telegram.internal.client;

import org.jspecify.annotations.NullMarked;
