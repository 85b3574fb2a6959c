// Takes the README's picture: `npm run picture`

import { join } from "node:path";
import { growingShop } from "./estates.js";
import { close, open, PROJECT, write } from "./pages.js";

const { page } = await open(write("report", growingShop), { viewport: { width: 980, height: 600 } });
await page.locator(".card").screenshot({ path: join(PROJECT, "docs/images/report.png") });
await close();
