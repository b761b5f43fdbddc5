/** Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.database.internal;

import org.jspecify.annotations.NullMarked;
