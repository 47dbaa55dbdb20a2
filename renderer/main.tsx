import './shell/theme.css';
import './shell/controls.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/app';
import { start } from './shell/start';

createRoot(document.getElementById('root') as HTMLElement).render(<App />);
void start();
