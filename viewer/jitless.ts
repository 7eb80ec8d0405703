// The page's content security policy forbids eval, which zod would otherwise try. This must run before any schema is made.
import { z } from "zod";

z.config({ jitless: true });
