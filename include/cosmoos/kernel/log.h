/* The log. */
#ifndef KERNEL_LOG_H
#define KERNEL_LOG_H

enum klog_level { KLOG_DEBUG, KLOG_INFO, KLOG_WARN, KLOG_ERROR };

/* Writes one line. */
__attribute__((__format__(__printf__, 2, 3))) void klog(enum klog_level level, const char *format, ...);

#endif
